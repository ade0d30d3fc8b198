// Merely fetching a page starts no work, so a page that needs some asks for it once it has loaded.
document.querySelector("form[data-start]")?.submit();
