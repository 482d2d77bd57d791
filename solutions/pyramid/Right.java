import java.util.Scanner;

public class Right {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int n = input.nextInt();
        int digit = input.nextInt();
        for (int i = 1; i <= n; i++) {
            StringBuilder row = new StringBuilder();
            for (int k = 0; k < 2 * i - 1; k++) {
                row.append(digit);
                digit = digit % 9 + 1;
            }
            System.out.println(" ".repeat(n - i) + (i % 2 == 1 ? row.reverse() : row));
        }
    }
}
