/* One step of message passing: each node takes the mean of its in-neighbours' features. */
#include <stdio.h>
#include <strew/strew.h>

enum { kNodes = 4, kEdges = 5, kFeatures = 2 };

int main(void) {
  int64_t from[kEdges] = {0, 1, 2, 0, 3}, to[kEdges] = {1, 2, 1, 2, 2};
  float features[kNodes][kFeatures] = {{1, 10}, {2, 20}, {5, 50}, {6, 60}};
  float messages[kEdges][kFeatures];

  /* A stride of zero repeats an edge's index along its row, so strew moves whole rows. */
  int64_t node_shape[] = {kNodes, kFeatures}, edge_shape[] = {kEdges, kFeatures}, one_per_row[] = {1, 0};
  const DLDevice cpu = {kDLCPU, 0};
  const DLDataType f32 = {kDLFloat, 32, 1}, i64 = {kDLInt, 64, 1};
  const DLTensor senders = {from, cpu, 2, i64, edge_shape, one_per_row, 0};
  const DLTensor receivers = {to, cpu, 2, i64, edge_shape, one_per_row, 0};
  DLTensor nodes = {features, cpu, 2, f32, node_shape, NULL, 0};
  DLTensor edges = {messages, cpu, 2, f32, edge_shape, NULL, 0};

  /* With exclude_self, a node that no edge reaches keeps its features. */
  const strew_scatter_options mean = {STREW_REDUCE_MEAN, STREW_INDEX_ERROR, 1, {0}};
  if (strew_gather(NULL, &nodes, 0, &senders, STREW_INDEX_ERROR, &edges) != STREW_OK ||
      strew_scatter(NULL, &nodes, 0, &receivers, &edges, &mean, &nodes) != STREW_OK) {
    fprintf(stderr, "%s\n", strew_last_error());
    return 1;
  }

  const float expected[kNodes][kFeatures] = {{1, 10}, {3, 30}, {3, 30}, {6, 60}};
  int wrong = 0;
  for (int node = 0; node < kNodes; ++node) {
    printf("node %d: %g, %g\n", node, features[node][0], features[node][1]);
    wrong |= features[node][0] != expected[node][0] || features[node][1] != expected[node][1];
  }
  return wrong;
}
