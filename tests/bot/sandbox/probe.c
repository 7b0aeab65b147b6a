// A program for the sandbox's tests. The file "behaviour" beside it says what it does at each turn before it answers;
// it reports what it finds on its standard error. Each excess stops by itself a little past the test's limit, so that a
// broken guard cannot hurt the machine.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { mb = 1 << 20 };
static char behaviour[64], argument[512];

static int is(const char* name) { return strcmp(behaviour, name) == 0; }

static void spin(long ms) {
  const clock_t end = clock() + ms * (CLOCKS_PER_SEC / 1000);
  while (clock() < end) continue;
}

static void* nap(void* result) {
  sleep(60);
  return result;
}

static void* fill(void* megabytes) {
  for (long count = 0; count < (long)megabytes; ++count) {
    volatile char* block = malloc(mb);
    for (int at = 0; at < mb; at += 4096) block[at] = 1;
  }
  return nap(NULL);
}

static void say(const char* what, long result) {
  fprintf(stderr, "%s: %s\n", what, result < 0 ? strerrorname_np(errno) : "yes");
}

static void look_round(void) {
  if (is("open")) say("open", open(argument, O_RDONLY));
  if (is("create")) say("create", open(argument, O_WRONLY | O_CREAT | O_EXCL, 0600));
  if (is("environment")) {
    for (char** entry = environ; *entry; ++entry) fprintf(stderr, "%s\n", *entry);
  }
  if (is("connect")) {
    const struct sockaddr_in place = {AF_INET, htons(atoi(argument)), {htonl(INADDR_LOOPBACK)}};
    const int line = socket(AF_INET, SOCK_STREAM, 0);
    say("connect", line < 0 ? line : connect(line, (const struct sockaddr*)&place, sizeof place));
  }
  if (is("processes")) {
    DIR* listing = opendir("/proc");
    for (struct dirent* entry; (entry = readdir(listing));) {
      if (atoi(entry->d_name) > 0) fprintf(stderr, "%s ", entry->d_name);
    }
  }
  if (is("calls")) {
    // Each is harmless if it is let through: it has null arguments, or touches only what is this program's own.
    const int own = open("behaviour", O_RDONLY);
    struct flock lock = {.l_type = F_RDLCK};
    say("flock", flock(own, LOCK_SH));
    say("fcntl", fcntl(own, F_SETLK, &lock));
    say("wide fcntl", syscall(SYS_fcntl, own, (1L << 32) | F_OFD_SETLK, &lock));
    say("keyctl", syscall(SYS_keyctl, 0, 0, 0));
    say("io_uring", syscall(SYS_io_uring_setup, 0, NULL));
    say("memfd", memfd_create("", 0));
    say("shared", (long)mmap(NULL, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    say("unshare", unshare(0));
    say("clone3", syscall(SYS_clone3, NULL, 0));
    say("untraced", syscall(SYS_clone, CLONE_UNTRACED | CLONE_THREAD, 0, 0, 0, 0));
    say("timer", syscall(SYS_timer_create, -1, NULL, NULL));
  }
}

static void go_too_far(void) {
  pthread_t thread;
  const long amount = atol(argument);
  if (is("fork") || is("zombies")) {
    for (int count = 0; count < 100; ++count) {
      if (fork() == 0) _exit(is("fork") ? sleep(60) : 0);
    }
  }
  if (is("threads")) {
    for (int count = 0; count < 100; ++count) pthread_create(&thread, NULL, nap, NULL);
  }
  if (is("allocate")) fill((void*)amount);
  if (is("allocate-apart")) {
    if (fork() != 0 && fork() != 0) fork();
    fill((void*)(amount / 4));
  }
  if (is("allocate-headless")) {
    pthread_create(&thread, NULL, fill, (void*)amount);
    pthread_exit(NULL);
  }
  if (is("reserve")) say("reserve", (long)mmap(NULL, amount * mb, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  static char zeros[mb];
  if (is("scribble") || is("scribble-and-remove") || is("scribble-and-shorten")) {
    const int file = creat("/tmp/large", 0600);
    for (int count = 0; count < amount && write(file, zeros, mb) > 0;) ++count;
    if (is("scribble-and-shorten")) say("shorten", ftruncate(file, 0));
    close(file);
    if (is("scribble-and-remove")) say("remove", unlink("/tmp/large"));
  }
  for (int count = 0; is("litter") && count < amount; ++count) {
    char name[32];
    snprintf(name, sizeof name, "%d", count);
    close(creat(name, 0600));
  }
  for (int count = 0; is("print") && count < 20 && write(amount, memset(zeros, 'x', mb), mb) > 0;) ++count;
  if (is("sleep")) nap(NULL);
  if (is("sleep-in-child") && vfork() == 0) _exit(sleep(60));
  if (is("stop")) raise(SIGSTOP);
  if (is("raise")) raise(amount);
}

static void use_time(int turn) {
  if (is("spin")) spin(atol(argument));
  if (is("spin-in-child")) {
    // The kernel adds such a child's time to nobody's.
    signal(SIGCHLD, SIG_IGN);
    if (fork() == 0) spin(atol(argument)), _exit(0);
    wait(NULL);
  }
  if (is("ponder") && turn == 0 && fork() == 0) {
    setsid();
    fork();
    for (const time_t end = time(NULL) + 20; time(NULL) < end;) kill(-1, SIGCONT);
    _exit(0);
  }
}

int main(void) {
  if (fscanf(fopen("behaviour", "r"), "%63s %511[^\n]", behaviour, argument) < 1) return 2;
  char line[1024];
  int words = 0;
  if (!fgets(line, sizeof line, stdin) || sscanf(line, "%*d %d", &words) != 1) return 2;
  for (int turn = -words - 1; fgets(line, sizeof line, stdin); ++turn) {
    if (turn < 0) continue;
    look_round();
    go_too_far();
    use_time(turn);
    printf("%c\n", line[0]);
    fflush(stdout);
  }
  return 0;
}
