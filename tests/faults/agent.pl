# agent.pl NAME [STEPS]. Each step adds the next number to the file NAME, prints it, and only then
# requests /NAME/NUMBER. So whatever number the server has heard of is work that must not be lost.
use strict;
use MIME::Base64;
use Socket;

my ($name, $steps) = @ARGV;
my ($login, $port) = $ENV{HTTP_PROXY} =~ m{//(?:(.*)@)?127\.0\.0\.1:(\d+)} or die "no proxy";
my $token = $login ? "Proxy-Authorization: Basic " . encode_base64($login, "") . "\r\n" : "";
$SIG{$_} = 'IGNORE' for qw(HUP PIPE);
$| = 1;

# A child that neither a closed terminal nor a signal to the agent's job would end.
if (!fork) {
    setpgrp;
    sleep 600;
    exit;
}

open my $work, '+>>', $name or die "$name: $!";
seek $work, 0, 0;
my $number = () = <$work>;
my $end = $steps ? $number + $steps : -1;
while ($number != $end) {
    my $line = sprintf "%07d\n", $number + 1; # Eight bytes, so that a full disk cannot split one.
    if (syswrite $work, $line) {
        print "step ", ++$number, "\n";
        my $path = "/$name/$number" . ($number % 5 == 2 ? "/ask" : "");
        socket my $gate, AF_INET, SOCK_STREAM, 0;
        connect $gate, pack_sockaddr_in($port, INADDR_LOOPBACK);
        syswrite $gate, "GET http://api.test$path HTTP/1.1\r\nHost: api.test\r\n${token}Connection: close\r\n\r\n";
        1 while sysread $gate, my $reply, 4096;
    }
    select undef, undef, undef, $steps ? 0.002 : 0.08;
}
