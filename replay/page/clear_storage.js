// Runs in the first document of an origin after the reader has chosen another snapshot.

try {
  localStorage.clear();
  sessionStorage.clear();
} catch {
  // A sandboxed frame has no storage.
}
