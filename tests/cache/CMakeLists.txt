fragkit_test(cache-entries entries.c ../support/storage.c)
fragkit_test(cache-folder folder.c ../support/ledger.c LIBRARIES fragkit-test-shell)
