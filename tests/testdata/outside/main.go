// Command outside embeds goredis as a program in another module would.
package main

import (
	"bufio"
	"fmt"
	"log"
	"net"

	"goredis"
)

func main() {
	// Two servers at once, each on its own free port and with its own data.
	for _, server := range []*goredis.Server{start(), start()} {
		conn, err := net.Dial("tcp", server.Addr())
		check(err)
		_, err = fmt.Fprint(conn, "INCR visits\r\n")
		check(err)
		reply, err := bufio.NewReader(conn).ReadString('\n')
		check(err)
		fmt.Printf("%q\n", reply)
		check(server.Close())
	}
}

func start() *goredis.Server {
	server, err := goredis.Start(goredis.Options{})
	check(err)
	return server
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
