fn top_k(a: &[i32], k: usize) -> Vec<i32> {
    let mut largest = a.to_vec();
    largest.sort_by(|one, other| other.cmp(one));
    largest.truncate(k);
    largest
}
