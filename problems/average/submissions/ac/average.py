count = 0
while count < 1:
    count = int(input("Number of marks: "))
total = sum(int(input(f"Mark {number}: ")) for number in range(1, count + 1))
tenths = total * 10 // count
print(f"Average: {tenths // 10}.{tenths % 10}")
