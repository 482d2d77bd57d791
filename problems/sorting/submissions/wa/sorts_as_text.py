# The words are never turned into numbers.
input()
print(*sorted(input().split()))
