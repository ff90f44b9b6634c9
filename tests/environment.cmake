# CTest reads this before it runs any test. None may fill the user's program cache, or be served by it.
set(ENV{FRAGKIT_CACHE} off)
