fun main() {
    val n = readLine()!!.trim().toInt()
    val rows = (1..n) + (n - 1 downTo 1)
    println(rows.joinToString("\n") { " ".repeat(n - it) + "*".repeat(2 * it - 1) })
}
