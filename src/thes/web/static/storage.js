// JSON values in the tab's sessionStorage, which survive a reload.

const fallback = new Map(); // used if the browser blocks storage or its quota is exceeded

export function readTabValue(key) {
  try {
    return fallback.get(key) ?? JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

export function writeTabValue(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    fallback.delete(key);
  } catch {
    fallback.set(key, value);
  }
}
