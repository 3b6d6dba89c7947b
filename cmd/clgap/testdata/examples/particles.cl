typedef struct {
  float3 position;
  float speed;
} Particle;

struct World {
  float dt;
  int steps;
};

kernel void move(global Particle *p, struct World world) {
  size_t i = get_global_id(0);
  for (int step = 0; step < world.steps; step++)
    p[i].position += p[i].speed * world.dt;
}
