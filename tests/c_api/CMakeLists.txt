tilesweep_test(c_api tilesweep::c tilesweep_cli_support)
