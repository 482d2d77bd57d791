def top_k(a: list[int], k: int) -> list[int]:
    return sorted(a, reverse=True)[:k]
