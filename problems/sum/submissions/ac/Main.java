import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Main {
    public static void main(String[] arguments) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        reader.readLine();
        long sum = 0;
        for (String word : reader.readLine().split(" ")) sum += Long.parseLong(word);
        System.out.print(sum + "\n");
    }
}
