// Clauses over "token i is kept", compiled into the smallest automaton that reads the tokens from left to right.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace tersely {

struct TooLarge {};

constexpr int NONE = -1;
constexpr size_t MAX_WIDTH = 20000;

// A literal is 2 * token + 1 for "kept", and 2 * token for "dropped".
using Clause = std::vector<int>;

// layers[i][state] holds the next state if token i is dropped, and if it is kept. Every state can reach the end.
using Moves = std::array<int, 2>;
using Automaton = std::vector<std::vector<Moves>>;

// What is left of a clause once its first literals have failed. Equal remainders share one number.
class Remainders {
 public:
  struct Remainder {
    int literal, rest;
  };

  int add(const Clause& sorted) {
    int rest = NONE;
    for (auto literal = sorted.rbegin(); literal != sorted.rend(); ++literal) {
      auto [entry, fresh] = numbers_.try_emplace(uint64_t(*literal) << 32 | uint32_t(rest), int(all_.size()));
      if (fresh) all_.push_back({*literal, rest});
      rest = entry->second;
    }
    return rest;
  }

  const Remainder& operator[](int number) const { return all_[number]; }

 private:
  std::vector<Remainder> all_;
  std::unordered_map<uint64_t, int> numbers_;
};

// A state is the sorted set of remainders that still wait for a true literal.
using Waiting = std::vector<int>;

struct WaitingHash {
  size_t operator()(const Waiting& waiting) const {
    uint64_t hash = 0;
    for (int number : waiting) hash = (hash ^ uint64_t(number + 1)) * 0x9E3779B97F4A7C15ull + (hash >> 29);
    return hash;
  }
};

// Read one literal. Returns false if a clause has run out of literals.
inline bool advance(const Remainders& remainders, const Waiting& waiting, int literal, Waiting& next) {
  for (int number : waiting) {
    const auto& remainder = remainders[number];
    if (remainder.literal / 2 != literal / 2) {
      next.push_back(number);
    } else if (remainder.literal != literal) {
      if (remainder.rest == NONE) return false;
      next.push_back(remainder.rest);
    }
  }
  return true;
}

// Sorts a state, and finds whether it demands that some later token be both kept and dropped.
class Tidier {
 public:
  Tidier(const Remainders& remainders, int size) : remainders_(remainders), demanded_(2 * size, 0) {}

  bool tidy(Waiting& waiting) {
    std::sort(waiting.begin(), waiting.end());
    waiting.erase(std::unique(waiting.begin(), waiting.end()), waiting.end());
    ++round_;
    for (int number : waiting) {
      const auto& remainder = remainders_[number];
      if (remainder.rest != NONE) continue;
      if (demanded_[remainder.literal ^ 1] == round_) return false;
      demanded_[remainder.literal] = round_;
    }
    return true;
  }

 private:
  const Remainders& remainders_;
  std::vector<uint64_t> demanded_;
  uint64_t round_ = 0;
};

// Drop the states that cannot reach the end, and merge those that have the same future.
inline void minimise(Automaton& layers, size_t final_states) {
  std::vector<int> renamed(final_states, 0), earlier;
  std::unordered_map<uint64_t, int> numbers;
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    std::vector<Moves> merged;
    numbers.clear();
    earlier.clear();
    for (Moves moves : *layer) {
      for (int& next : moves) next = next == NONE ? NONE : renamed[next];
      if (moves[0] == NONE && moves[1] == NONE) {
        earlier.push_back(NONE);
        continue;
      }
      auto [entry, fresh] = numbers.try_emplace(uint64_t(moves[0]) << 32 | uint32_t(moves[1]), int(merged.size()));
      if (fresh) merged.push_back(moves);
      earlier.push_back(entry->second);
    }
    *layer = std::move(merged);
    renamed.swap(earlier);
  }
}

// The first layer of the result is empty if the clauses contradict each other.
inline Automaton compile(int size, std::vector<Clause>& clauses) {
  Remainders remainders;
  std::vector<Waiting> beginning(size);
  for (Clause& clause : clauses) {
    if (clause.empty()) return Automaton(size);
    std::sort(clause.begin(), clause.end());
    clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
    auto opposite = [](int left, int right) { return left / 2 == right / 2; };
    if (std::adjacent_find(clause.begin(), clause.end(), opposite) != clause.end()) continue;
    beginning[clause[0] / 2].push_back(remainders.add(clause));
  }
  Automaton layers(size);
  Tidier tidier(remainders, size);
  std::vector<Waiting> states(1), following;
  std::unordered_map<Waiting, int, WaitingHash> numbers;
  Waiting next;
  for (int token = 0; token < size; ++token) {
    following.clear();
    numbers.clear();
    for (const Waiting& state : states) {
      Moves moves{NONE, NONE};
      for (int kept : {0, 1}) {
        next.clear();
        int literal = 2 * token + kept;
        if (!advance(remainders, state, literal, next) || !advance(remainders, beginning[token], literal, next)) continue;
        if (!tidier.tidy(next)) continue;
        auto [entry, fresh] = numbers.try_emplace(next, int(following.size()));
        if (fresh) following.push_back(next);
        moves[kept] = entry->second;
      }
      layers[token].push_back(moves);
    }
    if (following.size() > MAX_WIDTH) throw TooLarge();
    states.swap(following);
  }
  minimise(layers, states.size());
  return layers;
}

}  // namespace tersely
