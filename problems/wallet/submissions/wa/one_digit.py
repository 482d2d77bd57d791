class Wallet:
    def __init__(self):
        self.balance = 0

    def deposit(self, cents):
        if cents < 0:
            raise ValueError("the amount is negative")
        self.balance += cents

    def spend(self, cents):
        if not 0 <= cents <= self.balance:
            raise ValueError("the amount is negative, or more than the balance")
        self.balance -= cents

    def __str__(self):
        return f"${self.balance // 100}.{self.balance % 100}"
