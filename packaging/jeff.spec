# 'make rpm' fills in the version.
%global choices prefix=%{_prefix} sysconfdir=%{_sysconfdir}/slurm docdir=%{_docdir}/jeff

Name:           jeff
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Efficiency reports and sizing advice for Slurm jobs
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc make pkgconfig(libmariadb) pkgconfig(zlib) pkgconfig(json-c)
Requires(pre):  /usr/sbin/groupadd
Provides:       group(jeff)

%description
jeff says how well Slurm jobs used the CPUs, memory and time that they asked
for, and what to ask for next time. It replaces seff. It reads the accounting
database where the site has set that up, and otherwise runs sacct.

%prep
%setup -q

%build
%make_build %{choices} CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"

%install
%make_install %{choices}

%pre
getent group jeff >/dev/null || groupadd --system jeff

%files
%attr(2755,root,jeff) %{_bindir}/jeff
%{_mandir}/man*/jeff*
%{_datadir}/bash-completion/completions/jeff
%doc %{_docdir}/jeff
