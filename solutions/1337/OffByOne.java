// RE: the array has room for 99 rows, and n goes up to 100.
import java.util.Scanner;

public class OffByOne {
    public static void main(String[] arguments) {
        int n = new Scanner(System.in).nextInt();
        int[][] cells = new int[99][99];
        int[][] steps = {{1, 1}, {0, -1}, {-1, 0}};
        int row = -1, column = -1, count = 0;
        for (int side = 0; side < n; side++) {
            for (int step = 0; step < n - side; step++) {
                row += steps[side % 3][0];
                column += steps[side % 3][1];
                cells[row][column] = count++ % 10;
            }
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < n; i++) {
            for (int k = 0; k <= i; k++) text.append(cells[i][k]).append(' ');
            text.append('\n');
        }
        System.out.print(text);
    }
}
