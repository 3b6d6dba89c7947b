// Each kernel but the first has one fault that cannot harm a card. The write past the end lands in clgap's guard zone.
#ifdef BROKEN
#error this kernel does not build
#endif

kernel void right(global int *y, global int *x) { y[get_global_id(0)] = x[get_global_id(0)]; }
kernel void other_value(global int *y, global int *x) { y[get_global_id(0)] = x[get_global_id(0)] + 1; }
kernel void unwritten(global int *y, global int *x) { y[0] = x[0]; }

kernel void changed_input(global int *y, global int *x) {
    y[get_global_id(0)] = x[get_global_id(0)];
    x[get_global_id(0)] = -1;
}

kernel void past_the_end(global int *y, global int *x) {
    size_t i = get_global_id(0);
    y[i] = x[i];
    if (i == 0) y[get_global_size(0)] = 1;
}
