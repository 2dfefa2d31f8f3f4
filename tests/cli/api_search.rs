//! `ghlint api` with a purpose in place of a name.

use crate::common::Sandbox;

/// Each question, with the function that is expected first.
const QUESTIONS: &[(&str, &str)] = &[
    ("check if a file exists", "computer.File"),
    ("read the text of a file", "file.get_content"),
    ("write text to a file", "file.set_content"),
    ("read a file", "file.get_content"),
    ("write to a file", "file.set_content"),
    ("convert string to number", "string.to_int"),
    ("convert a number to a string", "str"),
    ("create an empty file", "computer.touch"),
    ("make a directory", "computer.create_folder"),
    ("delete a file", "file.delete"),
    ("list the files in a directory", "file.get_files"),
    ("change file permissions", "file.chmod"),
    ("upload a file to a server", "shell.scp"),
    ("connect over ssh", "shell.connect_service"),
    ("run another program", "shell.launch"),
    ("compile a source file", "shell.build"),
    ("kill a process", "computer.close_program"),
    ("list running processes", "computer.show_procs"),
    ("ask the user for a password", "user_input"),
    ("sleep for two seconds", "wait"),
    ("generate a random number", "rnd"),
    ("length of a string", "string.len"),
    ("does a string contain a substring", "string.indexOf"),
    ("append an item to a list", "list.push"),
    ("does a map have a key", "map.hasIndex"),
    ("strip whitespace", "string.trim"),
    ("convert to lowercase", "string.lower"),
    ("resolve a domain name", "nslookup"),
    ("crack a password hash", "crypto.decipher"),
    ("scan for Wi-Fi networks", "computer.wifi_networks"),
    ("find vulnerabilities in a library", "metaxploit.scan"),
    ("send an email", "metaMail.send"),
    ("current working directory", "current_path"),
    ("who is the current user", "active_user"),
    ("how do I see what ports are open on an ip", "router.used_ports"),
    ("get my own public ip", "computer.public_ip"),
    ("rename a file", "file.rename"),
    ("remove duplicates spaces at the ends of input", "string.trim"),
    ("what version is this library", "metaLib.version"),
    ("how do i get the name of the wifi I'm connected to", "router.essid_name"),
    ("copy a file to another folder", "file.copy"),
    ("hide the password while typing", "user_input"),
    ("which firewall rules does the router have", "router.firewall_rules"),
    ("find out who registered a domain", "whois"),
    ("get the folder that contains a file", "file.parent"),
    ("put text in columns", "format_columns"),
    ("pass data between two scripts", "get_custom_object"),
    ("what is the path of the running script", "program_path"),
    ("get all the values of a dictionary", "map.values"),
    ("insert an element in the middle of a list", "list.insert"),
    ("flip a list backwards", "list.reverse"),
    ("is this file a binary", "file.is_binary"),
    ("add a user to a group", "computer.create_group"),
    ("get the requirements of an exploit at a memory address", "metaxploit.scan_address"),
    ("how many ACKs do I need to capture handshake", "crypto.aireplay"),
    ("load a local .so to attack it", "metaxploit.load"),
    ("list my network cards", "computer.network_devices"),
    ("update the apt repositories", "aptClient.update"),
    ("how much money is in my wallet", "wallet.get_balance"),
    ("mine crypto coins", "subWallet.mining"),
    ("get the victims of my reverse shell", "metaxploit.rshell_server"),
    ("xor two numbers", "bitXor"),
    ("is anyone logged in as root on the target", "netSession.is_root_active_user"),
    ("how can I tell if I'm allowed to write to this file", "file.has_permission"),
    ("make my script pause for a bit", "wait"),
    ("break a sentence up into words", "string.split"),
    ("get the last element off an array", "list.pop"),
    ("what's the ip behind a website", "nslookup"),
    ("move a file somewhere else", "file.move"),
    ("show all the computers on the local network", "router.devices_lan_ip"),
    ("get rid of a user account", "computer.delete_user"),
    ("what time is it in the game", "current_date"),
    ("start the ssh service on my server", "service.start_service"),
    ("swap one word for another in some text", "string.replace"),
    ("lock a file with a password", "crypto.encrypt"),
    ("figure out what software is running on a port", "router.port_info"),
    ("mix up a list in random order", "list.shuffle"),
    ("read the messages in my inbox", "metaMail.read"),
];

#[test]
fn each_question_ranks_its_function_first() {
    let sandbox = Sandbox::from_files(&[]);
    let mismatches = QUESTIONS.iter().filter_map(|&(question, expected)| {
        let stdout = sandbox.run(&format!("api {question}")).assert_output(0, &[]).stdout;
        let actual = stdout.split(['(', ' ']).next().unwrap();
        (actual != expected).then(|| format!("{question}: expected {expected}, found {actual}"))
    });
    assert_eq!(Vec::from_iter(mismatches), Vec::<String>::new());
}

#[test]
fn missing_feature_gets_a_hint_and_no_function() {
    let sandbox = Sandbox::from_files(&[]);
    assert_eq!(sandbox.run("api parse json").assert_output(0, &["The game has no JSON"]).stdout.lines().count(), 1);
    sandbox.run("api json").assert_output(2, &["The game has no JSON"]);
    sandbox.run("api string startsWith").assert_output(0, &["There is no `startsWith`"]);
    sandbox.run("api xyzzy plugh").assert_output(2, &["no function of the game matches"]);
}

#[test]
fn every_keyword_row_names_a_builtin() {
    for row in include_str!("../../ide/src/api_search/keywords.tsv").lines() {
        assert!(!ghlint_semantic::api::lookup(row.split_once('\t').unwrap().0).is_empty(), "{row}");
    }
}
