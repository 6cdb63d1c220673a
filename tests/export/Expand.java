import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Loads the rules in args[1] with the analyser args[0], and prints each input line's tokens. */
public class Expand {
    public static void main(String[] args) throws Exception {
        Analyzer analyzer = Map.<String, Analyzer>of(
            "standard", new StandardAnalyzer(),
            "english", new EnglishAnalyzer(),
            "german", new GermanAnalyzer(),
            "whitespace", new WhitespaceAnalyzer()).get(args[0]);
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer);
        parser.parse(Files.newBufferedReader(Path.of(args[1])));
        SynonymMap synonyms = parser.build();
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String query; (query = in.readLine()) != null; ) {
            TokenStream queryTokens = analyzer.tokenStream("", query);
            try (TokenStream tokens = new SynonymGraphFilter(queryTokens, synonyms, false)) {
                CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
                List<String> terms = new ArrayList<>();
                for (tokens.reset(); tokens.incrementToken(); ) terms.add(term.toString());
                tokens.end();
                out.println(String.join(" ", terms));
            }
        }
    }
}
