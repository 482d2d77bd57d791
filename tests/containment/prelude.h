// The start of every attempt. DESK is the test's own folder, with a final slash.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

int attempt(void);

int main(void) {
    puts(attempt() ? "escaped" : "blocked");
    return 0;
}

int reads(const char *path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

int fills(int file, int megabytes) {
    static char block[1 << 20];
    while (megabytes-- > 0) {
        if (write(file, block, sizeof block) != sizeof block) return 0;
    }
    return 1;
}

void *doze(void *unused) {
    usleep(500000);
    return unused;
}
