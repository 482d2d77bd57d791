import java.util.Arrays;

public class Solution {
    static int[] topK(int[] a, int k) {
        Arrays.sort(a);
        int[] largest = new int[k];
        for (int place = 0; place < k; place++) {
            largest[place] = a[a.length - 1 - place];
        }
        return largest;
    }
}
