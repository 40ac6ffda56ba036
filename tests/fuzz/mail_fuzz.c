/* Four lines: Slurm's subject, in which a CR is a new line; --mail-user; MailFrom; MailDomain. */
#include <unistd.h>

#include "cli/command_line.h"
#include "output/document/mail.h"
#include "site.h"
#include "view/job_mail.h"

static void try_mail(const struct mail *mail)
{
	struct buffer message = {0};
	struct words addresses = {0};
	struct error error;

	mail_find_addresses(mail->to, mail->domain, &addresses);
	for (size_t i = 0; i < addresses.count; i++)
		REQUIRE(*addresses.items[i] != '-' && !strpbrk(addresses.items[i], " |/\\\"<>,"));
	if (mail_write(mail, &message, &error))
		check_mail_message(buffer_text(&message), mail->html != NULL);
	else
		REQUIRE(!message.length);
	words_free(&addresses);
	buffer_free(&message);
}

static void try_report(const struct notice *notice, struct mail mail)
{
	const struct view_type view = job_mail_view(notice);
	struct job_mail report = {.notice = notice, .owner = getuid()};
	struct buffer id = {0};
	struct options options;
	struct error error;

	REQUIRE(notice->figures <= notice->subject + strlen(notice->subject));
	REQUIRE(unknown_or_at_least(notice->run_time, 0));
	REQUIRE(options_parse(&options, 0, NULL, &error));
	notice_add_id(&id, notice);
	words_add_buffer(&options.jobs, &id);
	options.view = &view;
	if (site_show(&options, &report.output)) {
		check_output(&report.text, &view, &format_text);
		check_output(&report.html, &view, &format_html_mail);
		mail.subject = buffer_text(&report.subject);
		mail.text = buffer_text(&report.text);
		mail.html = buffer_text(&report.html);
		try_mail(&mail);
	}
	options_free(&options);
	job_mail_free(&report);
}

void fuzz(char *text, size_t length)
{
	(void)length;
	site_begin(text);
	char *const subject = strsep(&text, "\n");
	struct mail mail = {.subject = subject, .text = subject};
	struct notice notice;

	for (char *at = subject; (at = strchr(at, '\r'));)
		*at = '\n';
	mail.to = text ? strsep(&text, "\n") : "user1";
	mail.from = strsep(&text, "\n");
	mail.domain = strsep(&text, "\n");
	try_mail(&mail);
	if (notice_parse(subject, &notice))
		try_report(&notice, mail);
	site_end();
}
