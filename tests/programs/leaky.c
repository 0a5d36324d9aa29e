/* Leaves a display open, for RELUME_DEBUG=leaks to find. */
#include <relume/relume.h>

int main(void)
{
    RelumeHost *host = relume_host_create(NULL, NULL);
    RelumeResult result;
    relume_host_connect(host, "headless", NULL, relume_into(&result));
    RelumeStatus status = relume_await(host, &result);
    relume_host_dispose(host);
    return (int)status;
}
