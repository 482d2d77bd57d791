import unittest

from wallet import Wallet


class Basics(unittest.TestCase):
    def test_starts_empty(self) -> None:
        self.assertEqual(Wallet().balance, 0)

    def test_can_spend_all_of_a_deposit(self) -> None:
        wallet = Wallet()
        wallet.deposit(250)
        wallet.spend(250)
        self.assertEqual(wallet.balance, 0)

    def test_shows_two_digits_of_cents(self) -> None:
        wallet = Wallet()
        wallet.deposit(1205)
        self.assertEqual(str(wallet), "$12.05")
