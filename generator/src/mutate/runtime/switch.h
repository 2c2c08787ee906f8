static char countercase_done[COUNT];
static char countercase_ask(signed, char);
