def top_k(a, k):
    return sorted(set(a), reverse=True)[:k]
