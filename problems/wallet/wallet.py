class Wallet:
    def __init__(self) -> None:
        self.balance = 0

    def deposit(self, cents: int) -> None:
        if cents < 0:
            raise ValueError("the amount is negative")
        self.balance += cents

    def spend(self, cents: int) -> None:
        if not 0 <= cents <= self.balance:
            raise ValueError("the amount is negative, or more than the balance")
        self.balance -= cents

    def __str__(self) -> str:
        return f"${self.balance // 100}.{self.balance % 100:02}"
