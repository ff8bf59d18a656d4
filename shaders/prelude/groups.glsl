// For a compute shader that gives no size of its own.
layout(local_size_x = 8, local_size_y = 8) in;
