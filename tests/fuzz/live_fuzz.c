/* The parts of a site: what squeue, sstat, scontrol, sinfo and ssh say of unfinished jobs. */
#include "site.h"

void fuzz(char *text, size_t length)
{
	site_begin(text);
	site_try(length % 2 ? "4,5,99" : "--html 4");
	site_try(length % 2 ? "--per-node --json 4" : "--per-node 4");
	site_try("--idle -u user1");
	site_try("last -o JobID");
	site_end();
}
