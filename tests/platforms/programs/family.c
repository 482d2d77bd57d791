/* Starts copies of itself, which do what its input says, and prints its input if they let it end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static DWORD WINAPI doze(void *unused) {
    Sleep(60000);
    return unused != NULL;
}

static HANDLE start(const wchar_t *role) {
    wchar_t own[MAX_PATH], line[100] = L"copy ";
    STARTUPINFOW settings = {.cb = sizeof settings};
    PROCESS_INFORMATION child;
    GetModuleFileNameW(NULL, own, MAX_PATH);
    if (!CreateProcessW(own, wcscat(line, role), NULL, NULL, TRUE, 0, NULL, NULL, &settings, &child)) exit(9);
    return child.hProcess;
}

int main(int count, char **words) {
    if (count > 1) {
        if (!strcmp(words[1], "hog")) memset(malloc(48 << 20), 1, 48 << 20);
        for (volatile int spins = !strcmp(words[1], "spin"); spins;) {}
        return (int)doze(NULL);
    }
    int n = 0;
    scanf("%d", &n);
    if (n == 1) start(L"doze");
    if (n == 2) WaitForSingleObject(start(L"spin"), INFINITE);
    if (n == 3) start(L"hog"), start(L"hog"), doze(NULL);
    for (int thread = 0; thread < (n == 4 ? 8 : n == 5 ? 300 : 0); thread++) CreateThread(NULL, 0, doze, NULL, 0, NULL);
    if (n == 5) doze(NULL);
    printf("%d\n", n);
    return 0;
}
