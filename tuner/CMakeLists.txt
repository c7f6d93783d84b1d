tilesweep_layer(tuner USES kernels)
