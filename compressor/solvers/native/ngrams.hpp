// KenLM, asked through its own Python module, so that none of its code is compiled or linked here.
#pragma once

#include <Python.h>

#include <memory>

#include "lattice.hpp"

namespace tersely {

struct PythonError {};

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Owned = std::unique_ptr<PyObject, Release>;

inline Owned own(PyObject* object) {
  if (!object) throw PythonError();
  return Owned(object);
}

struct NoNgrams {
  Step step(int, int, int) const { return {0, 0}; }
};

// Numbers KenLM's back-off states, and asks for each (state, word) once, when the search first needs it.
class Ngrams {
 public:
  // `words` and `contexts` are lists with an entry for each token, and a last one for the sentence's end or start.
  // `contexts` is None unless the model's order is above three; it holds the state after each word alone.
  Ngrams(PyObject* score, PyObject* start, PyObject* words, PyObject* contexts)
      : score_(score), contexts_(contexts), numbers_(own(PyDict_New())) {
    Owned spellings = own(PyDict_New());
    for (Py_ssize_t token = 0; token < PyList_Size(words); ++token) {
      PyObject* word = PyList_GetItem(words, token);
      auto [number, fresh] = number_in(spellings.get(), word);
      if (fresh) words_.push_back(word);
      word_of_.push_back(number);
    }
    Py_INCREF(start);
    spare_ = own(start);
    keep_spare();
  }

  Step step(int state, int from, int to) {
    size_t slot = size_t(state) * words_.size() + word_of_[to];
    if (steps_[slot].state == NONE) {
      PyObject* word = words_[word_of_[to]];
      double score = ask(states_[state].get(), word);
      if (contexts_ != Py_None) ask(PyList_GetItem(contexts_, from), word);
      int next = keep_spare();
      steps_[slot] = {score, next};
    }
    return steps_[slot];
  }

 private:
  // The state after the word is left in `spare_`.
  double ask(PyObject* state, PyObject* word) {
    return PyFloat_AsDouble(own(PyObject_CallFunctionObjArgs(score_, state, word, spare_.get(), nullptr)).get());
  }

  int keep_spare() {
    auto [number, fresh] = number_in(numbers_.get(), spare_.get());
    if (fresh) {
      Owned blank = own(PyObject_CallNoArgs(reinterpret_cast<PyObject*>(Py_TYPE(spare_.get()))));
      states_.push_back(std::move(spare_));
      spare_ = std::move(blank);
      steps_.resize(states_.size() * words_.size(), {0, NONE});
    }
    return number;
  }

  static std::pair<int, bool> number_in(PyObject* numbers, PyObject* key) {
    if (PyObject* known = PyDict_GetItemWithError(numbers, key)) return {int(PyLong_AsLong(known)), false};
    Py_ssize_t number = PyDict_Size(numbers);
    if (PyErr_Occurred() || PyDict_SetItem(numbers, key, own(PyLong_FromSsize_t(number)).get()) < 0) throw PythonError();
    return {int(number), true};
  }

  PyObject *score_, *contexts_;
  Owned numbers_, spare_;
  std::vector<PyObject*> words_;
  std::vector<int> word_of_;
  std::vector<Owned> states_;
  std::vector<Step> steps_;
};

}  // namespace tersely
