// What every pass over a whole picture has. Its own inputs follow the sampler.
//
// import view.wgsl
// import passes/cover.wgsl

@group(2) @binding(0) var input_sampler: sampler;
