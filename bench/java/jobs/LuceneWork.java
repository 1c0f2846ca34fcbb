import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Indexes documents in memory with Lucene, and searches them for words, phrases and prefixes. */
public final class LuceneWork implements Callable<List<String>> {
    private final List<String[]> articles = new ArrayList<>();
    private final List<String> queries = new ArrayList<>();

    public LuceneWork() {
        Prose prose = new Prose();
        for (int i = 0; i < 1500; i++) {
            articles.add(new String[] {prose.words(5), prose.words(40 + prose.below(80))});
        }
        for (int i = 0; i < 40; i++) {
            queries.add(prose.words(3));
            queries.add("+" + prose.word() + " +" + prose.word());
            queries.add('"' + prose.words(2) + "\"~5");
            queries.add("title:" + prose.word() + "*");
        }
    }

    @Override
    public List<String> call() throws Exception {
        try (Directory directory = new ByteBuffersDirectory(); Analyzer analyzer = new StandardAnalyzer()) {
            try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(analyzer))) {
                for (String[] article : articles) {
                    Document document = new Document();
                    document.add(new TextField("title", article[0], Field.Store.YES));
                    document.add(new TextField("body", article[1], Field.Store.NO));
                    document.add(new IntPoint("length", article[1].length()));
                    writer.addDocument(document);
                }
            }
            List<String> titles = new ArrayList<>();
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                QueryParser parser = new QueryParser("body", analyzer);
                for (String query : queries) {
                    for (ScoreDoc hit : searcher.search(parser.parse(query), 3).scoreDocs) {
                        titles.add(searcher.doc(hit.doc).get("title"));
                    }
                }
            }
            return titles;
        }
    }
}
