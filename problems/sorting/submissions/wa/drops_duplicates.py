# A set keeps each value once.
input()
print(*sorted(set(map(int, input().split()))))
