/* Solves problem 1337. One of the macros below, defined before it, makes it go wrong when n is 3. */
#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
/* Reading windows.h would take most of the time that a build takes. */
__declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);
__declspec(dllimport) void __stdcall RaiseException(unsigned long, unsigned long, unsigned long, const void *);
#else
#include <unistd.h>
#define Sleep(milliseconds) sleep((milliseconds) / 1000)
#endif

static volatile int zero;

static int recurse(int depth) {
    volatile char frame[1000];
    frame[0] = (char)depth;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static void go_wrong(void) {
#if defined(WRONG)
    puts("7");
#elif defined(STRAY_CR)
    putchar('\r');
#elif defined(NULL_POINTER)
    *(volatile int *)(size_t)zero = 1;
#elif defined(DIVISION)
    zero = 7 / zero;
#elif defined(RECURSION) && defined(RAISE)
    /* After a real overflow Wine 8, unlike Windows, tells a Windows parent that all went well. */
    RaiseException(0xC00000FD, 0, 0, NULL);
#elif defined(RECURSION)
    recurse(10000);
#elif defined(EXIT_CODE)
    exit(5);
#elif defined(SPIN)
    while (!zero) {}
#elif defined(SLEEP)
    Sleep(60000);
#elif defined(HOG)
    volatile char *block = malloc(200 << 20);
    for (int page = 0; page < 200 << 20; page += 4096) block[page] = 1;
    Sleep(60000);
#elif defined(UNTOUCHED)
    char *volatile block = malloc(500 << 20);
    block[0] = 1;
#elif defined(PAUSE)
    system("pause");
#elif defined(FLOOD)
    for (int line = 0; line < 1 << 16; line++) puts("a line of thirty-two characters.");
#endif
}

int main(void) {
    static char digits[100][100];
    const int down[] = {1, 0, -1}, right[] = {1, -1, 0};
    int n, next = 0;
    if (scanf("%d", &n) != 1) return 1;
    if (n == 3) go_wrong();
    for (int step = 0, row = -1, column = -1; step < n; step++) {
        for (int taken = step; taken < n; taken++) {
            row += down[step % 3];
            column += right[step % 3];
            digits[row][column] = (char)('0' + next++ % 10);
        }
    }
    for (int row = 0; row < n; row++) {
        for (int column = 0; column <= row; column++) printf("%c ", digits[row][column]);
        putchar('\n');
    }
    return 0;
}
