// ---- Trees and graphs ----

enum Direction { UNDIRECTED, DIRECTED };

class Graph {
public:
    Graph(Int first_vertex, Direction direction)
        : first_vertex(first_vertex), direction(direction) {}

    void add_edge(const Reader &in, Number from, Number to) {
        edges.push_back(Edge{vertex(from), vertex(to), in.last_line()});
    }

    // Comes after the last edge, and before any rule is checked.
    void set_vertices(Reader &in, Number count) {
        Int amount = in.count(count);
        if (amount == 0) in.reject({"a graph needs a vertex"});
        in.count_values(amount);
        vertices = amount;
    }

    void require_simple() const {
        for (const Edge &edge : edges) {
            if (edge.from == edge.to) reject_edge(edge, "is a loop");
        }
        auto identity = [&](const Edge &edge) {
            bool is_turned = direction == UNDIRECTED && edge.to < edge.from;
            return is_turned ? edge.to * vertices + edge.from : edge.from * vertices + edge.to;
        };
        auto less = [&](std::size_t a, std::size_t b) {
            return identity(edges[a]) < identity(edges[b]);
        };
        if (auto place = first_repeat(edges.size(), less)) {
            reject_edge(edges[*place], "repeats an earlier one");
        }
    }

    void require_connected(const Reader &in) const {
        std::vector<bool> is_reached = reached_from(0, UNDIRECTED);
        for (std::size_t vertex = 0; vertex < vertices; vertex++) {
            if (is_reached[vertex]) continue;
            in.reject({"the graph is not connected: no path joins ", label(0), " and ",
                       label(vertex)});
        }
    }

    void require_acyclic() const {
        const Edge *edge = direction == DIRECTED ? edge_on_directed_cycle() : edge_closing_cycle();
        if (edge) reject_edge(*edge, "lies on a cycle");
    }

    // False if either is no vertex.
    bool reaches(Number from, Number to) const {
        Range labels(first_vertex, first_vertex + vertices - 1);
        if (!labels.contains(from) || !labels.contains(to)) return false;
        return reached_from(vertex(from), direction)[vertex(to)];
    }

private:
    // Vertices are counted from 0.
    struct Edge {
        std::size_t from, to, line;
    };

    Int first_vertex;
    Direction direction;
    std::size_t vertices = 0;
    std::vector<Edge> edges;

    std::size_t vertex(Number label) const { return label.value - first_vertex; }

    std::string label(std::size_t vertex) const { return show_number(first_vertex + vertex); }

    [[noreturn]] void reject_edge(const Edge &edge, Text problem) const {
        reject_at(edge.line, {"the edge ", label(edge.from), " ", label(edge.to), " ", problem});
    }

    // For each vertex, the places of the edges by which it can be left.
    std::vector<std::vector<std::size_t>> exits(Direction followed) const {
        std::vector<std::vector<std::size_t>> places(vertices);
        for (std::size_t place = 0; place < edges.size(); place++) {
            places[edges[place].from].push_back(place);
            if (followed == UNDIRECTED) places[edges[place].to].push_back(place);
        }
        return places;
    }

    std::vector<bool> reached_from(std::size_t start, Direction followed) const {
        auto places = exits(followed);
        std::vector<bool> is_reached(vertices);
        std::vector<std::size_t> pending(1, start);
        is_reached[start] = true;
        while (!pending.empty()) {
            std::size_t vertex = pending.back();
            pending.pop_back();
            for (std::size_t place : places[vertex]) {
                const Edge &edge = edges[place];
                std::size_t next = edge.from == vertex ? edge.to : edge.from;
                if (!is_reached[next]) pending.push_back(next);
                is_reached[next] = true;
            }
        }
        return is_reached;
    }

    // The first edge whose ends the earlier edges have already joined.
    const Edge *edge_closing_cycle() const {
        std::vector<std::size_t> parents(vertices);
        for (std::size_t vertex = 0; vertex < vertices; vertex++) parents[vertex] = vertex;
        auto root = [&](std::size_t vertex) {
            while (parents[vertex] != vertex) {
                parents[vertex] = parents[parents[vertex]];
                vertex = parents[vertex];
            }
            return vertex;
        };
        for (const Edge &edge : edges) {
            std::size_t kept = root(edge.from), absorbed = root(edge.to);
            if (kept == absorbed) return &edge;
            parents[absorbed] = kept;
        }
        return nullptr;
    }

    // A depth-first search with its own stack, since a path may be a million edges long.
    const Edge *edge_on_directed_cycle() const {
        auto unused = exits(DIRECTED);
        std::vector<bool> is_on_path(vertices);
        std::vector<std::size_t> path;
        for (std::size_t start = 0; start < vertices; start++) {
            path.push_back(start);
            while (!path.empty()) {
                std::size_t vertex = path.back();
                is_on_path[vertex] = !unused[vertex].empty();
                if (unused[vertex].empty()) {
                    path.pop_back();
                    continue;
                }
                const Edge &edge = edges[unused[vertex].back()];
                if (is_on_path[edge.to]) return &edge;
                unused[vertex].pop_back();
                path.push_back(edge.to);
            }
        }
        return nullptr;
    }
};
