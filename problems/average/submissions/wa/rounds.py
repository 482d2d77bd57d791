count = int(input("How many? "))
marks = [int(input("Next: ")) for _ in range(count)]
print(f"Average: {sum(marks) / count:.1f}")
