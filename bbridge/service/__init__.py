"""The running process: options, listening, reloading and stopping."""
