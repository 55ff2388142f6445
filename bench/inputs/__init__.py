"""What the benchmarks run on: the sample collections, and the meshes that they make."""
