"""Prints the length of the longest path in a tree, by walking from every vertex."""

n = int(input())
neighbours = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    neighbours[u].append((v, w))
    neighbours[v].append((u, w))

longest = 0
for start in range(1, n + 1):
    stack = [(start, 0, 0)]
    while stack:
        vertex, parent, length = stack.pop()
        longest = max(longest, length)
        stack += [(other, vertex, length + w) for other, w in neighbours[vertex] if other != parent]
print(longest)
