"""One Luigi task per stage. Each loads its inputs, calls the library and saves."""
