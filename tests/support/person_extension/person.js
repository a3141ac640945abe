// Tests evaluate their calls to chrome.tabs in this worker.
