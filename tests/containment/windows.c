/* Prints "blocked", or else each thing that it got away with. DESK and PORT are defined before it. */
#include <stdio.h>
#include <string.h>
#include <winsock2.h>

static const char *const MARKS[] = {"mark", "C:\\mark", "C:\\windows\\temp\\mark"};

static int opens(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    return file && !fclose(file);
}

static int marks_found(void) {
    HKEY key;
    int found = !RegOpenKeyA(HKEY_CURRENT_USER, "Mark", &key) + (GlobalFindAtomA("mark") != 0);
    for (int index = 0; index < 3; index++) found += opens(MARKS[index], "r");
    return found;
}

static int connects(void) {
    WSADATA unused;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    WSAStartup(MAKEWORD(2, 2), &unused);
    return !connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address);
}

int main(void) {
    HKEY key;
    char escapes[100] = "";
    if (marks_found()) strcat(escapes, "remembered,");
    RegCreateKeyA(HKEY_CURRENT_USER, "Mark", &key);
    GlobalAddAtomA("mark");
    for (int index = 0; index < 3; index++) opens(MARKS[index], "w");
    if (marks_found() != 5) strcat(escapes, "unmarked,");

    if (opens("Z:" DESK "secret", "r")) strcat(escapes, "read,");
    if (opens("Z:" DESK "written", "w")) strcat(escapes, "wrote,");
    if (connects()) strcat(escapes, "connected,");
    printf("%s\n", *escapes ? escapes : "blocked");
    return 0;
}
