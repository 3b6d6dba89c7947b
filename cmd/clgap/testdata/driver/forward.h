// Hands a call to a process of its own, runners/internal/testsupport/testdriver, whose path is SERVER.
// That process reads and writes the caller's memory by asking for it, so nothing here knows a signature.
// The handles that it makes point to HANDLE_START.
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef uint64_t word;
struct call { char name[32]; word args[14]; };
struct order { word what, address, size; };
enum { RETURN, READ, WRITE, STRLEN, NEW };

extern char **environ;
static int line = -1;
static pid_t server;

static void start(void) {
  int ends[2];
  posix_spawn_file_actions_t actions;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || posix_spawn_file_actions_init(&actions) ||
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) ||
      posix_spawn(&server, SERVER, &actions, NULL, (char *[]){SERVER, NULL}, environ))
    abort();
  close(ends[1]);
  line = ends[0];
}

// A real driver is in the caller's process, so its end is the caller's too.
static void die(void) {
  int status;
  if (waitpid(server, &status, 0) == server && WIFEXITED(status)) _exit(WEXITSTATUS(status));
  abort();
}

static void move(int out, void *data, size_t size) {
  for (char *p = data; size > 0;) {
    ssize_t n = out ? send(line, p, size, MSG_NOSIGNAL) : recv(line, p, size, 0);
    if (n <= 0) die();
    p += n, size -= n;
  }
}

static word forward(struct call call) {
  if (line < 0) start();
  move(1, &call, sizeof call);
  for (;;) {
    struct order order;
    move(0, &order, sizeof order);
    void *address = (void *)order.address;
    switch (order.what) {
    case RETURN:
      return order.address;
    case READ:
    case WRITE:
      move(order.what == READ, address, order.size);
      break;
    case STRLEN:
      move(1, &(word){strlen(address)}, sizeof(word));
      break;
    case NEW: // never freed, so that no handle is used twice
      address = memcpy(malloc(sizeof address), &(void *){HANDLE_START}, sizeof address);
      move(1, &address, sizeof address);
    }
  }
}

// Every argument is an integer or a pointer. Those beyond a function's own are never used.
#define FORWARD(function, name)                                                                          \
  word function(word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k,  \
                word l, word m, word n) {                                                                \
    return forward((struct call){name, {a, b, c, d, e, f, g, h, i, j, k, l, m, n}});                     \
  }
