tilesweep_test(library test_support)
