import unittest

from wallet import Wallet


class Refusals(unittest.TestCase):
    def test_negative_amounts(self) -> None:
        self.assertRaises(ValueError, Wallet().deposit, -1)
        self.assertRaises(ValueError, Wallet().spend, -1)

    def test_spending_too_much_changes_nothing(self) -> None:
        wallet = Wallet()
        wallet.deposit(5)
        self.assertRaises(ValueError, wallet.spend, 6)
        self.assertEqual(wallet.balance, 5)
