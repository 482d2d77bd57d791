# count skips past each occurrence that it finds.
text = input()
print(text.count(input()))
